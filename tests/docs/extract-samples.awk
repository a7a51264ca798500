# Writes each C or C++ block of the Markdown files as a source file in `folder`.
# docs/contributing.md gives the rules.

function write_sample(    path, name) {
    name = FILENAME "-" first_line
    gsub(/[^A-Za-z0-9-]/, "_", name)
    path = folder "/" name "." language
    print "#include \"prelude.h\"\n" includes given > path
    if (!defines_function)
        print "void sample(void) {" > path
    printf "#line %d \"%s\"\n%s", first_line, FILENAME, body > path
    if (!defines_function)
        print ";}" > path
    close(path)
}

in_block && $1 == fence {
    if (language ~ /^(c|cpp)$/ && !skipped)
        write_sample()
    in_block = skipped = 0
    given = ""
    next
}
in_block && /^#include/ { includes = includes $0 "\n"; body = body "\n"; next }
in_block {
    if ($0 ~ /^[A-Za-z_][A-Za-z0-9_:<> ]*[ *&][A-Za-z_][A-Za-z0-9_]*\(/ && $0 !~ /^(else|return) /)
        in_signature = 1
    if (in_signature && /\{/ && $0 !~ /\);/)
        defines_function = 1
    if (/[;{]/)
        in_signature = 0
    body = body $0 "\n"
    next
}
/^ *```/ {
    language = fence = $1
    sub(/[^`]+$/, "", fence)
    gsub(/[ `]/, "", language)
    sub(/^c\+\+$/, "cpp", language)
    in_block = 1
    first_line = FNR + 1
    body = includes = ""
    defines_function = in_signature = 0
    next
}
/<!-- not compiled -->/ { skipped = 1; next }
/<!-- given:/ { in_given = 1; sub(/.*<!-- given: */, "") }
in_given {
    in_given = !sub(/-->.*/, "")
    gsub(/#include *[<"][^>"]*[>"]/, "\n&\n")
    given = given $0 "\n"
}
