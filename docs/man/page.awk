# Writes the scdoc source of a man page. The first input is the command's --help, which gives the
# name, synopsis, options and examples; the others are scdoc text. The options follow the first.

function escaped(text) {
    gsub(/[\\*_]/, "\\\\&", text)
    return text ~ /^[-.#|[`]/ ? "\\" text : text
}

# "-j, --threads N" becomes "*-j*, *--threads* _N_".
function marked(term,    count, words, i, word, comma, text) {
    count = split(term, words, " ")
    for (i = 1; i <= count; i++) {
        word = words[i]
        comma = sub(/,$/, "", word) ? "," : ""
        word = i > 1 && word !~ /^-/ ? "_" escaped(word) "_" : "*" escaped(word) "*"
        text = text (i > 1 ? " " : "") word comma
    }
    return text
}

FNR == 1 { input++ }

input == 1 && FNR == 1 {
    name = $2
    operands = $0
    sub(/^Usage: [^ ]* */, "", operands)
    next
}
input == 1 && FNR == 2 {
    sub(/\.$/, "")
    print name "(1) \"iolog " version "\"\n\n# NAME\n"
    print name " - " tolower(substr($0, 1, 1)) escaped(substr($0, 2)) "\n\n# SYNOPSIS\n"
    print "*" name "* " operands "\n"
    next
}
input == 1 && /^[^ ].*:$/ {
    section = substr($0, 1, length($0) - 1)
    if (section != "Examples")
        options = options "\n## " escaped(section) "\n"
    next
}
input == 1 && NF {
    sub(/^ +/, "")
    if (section == "Examples") {
        gsub(/\\/, "&&")
        examples = examples $0 "\n"
    } else if (match($0, /  +/)) {
        term = substr($0, 1, RSTART - 1)
        text = substr($0, RSTART + RLENGTH)
        options = options "\n" marked(term) "\n\t" escaped(text) "\n"
    } else {
        options = options "\n" escaped($0) "\n"
    }
}

input == 3 && FNR == 1 { print "\n# OPTIONS\n" options "\n# EXAMPLES\n\n```\n" examples "```\n" }
input > 1
