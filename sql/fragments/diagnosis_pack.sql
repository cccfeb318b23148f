printf('%.6f%.6f%.6f%s%s%s', max(0, min(1, read_part)), max(0, min(1, write_part)),
       max(0, min(1, meta_part)), evidence, char(10), advice)
