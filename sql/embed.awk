# Turns the .sql files named as arguments into the C table that sql/texts.h declares.
BEGIN { print "#include \"sql/texts.h\"\nconst struct sql_text sql_texts[] = {" }
FNR == 1 {
    name = FILENAME
    gsub(/^sql\/|\.sql$/, "", name)
    printf "%s{\"%s\",\n", NR == 1 ? "" : "},\n", name
}
{
    gsub(/[\\"?]/, "\\\\&")
    print "\"" $0 "\\n\""
}
END { print "},\n{0, 0}};" }
