# Fills the man page's template with the tables of docs/settings.md.
function roff(text) {
    gsub(/`/, "", text)
    gsub(/\001/, "|", text)
    gsub(/-/, "\\-", text)
    return "\\&" text
}

function print_settings(    line, cells) {
    while ((getline line < "docs/settings.md") > 0) {
        if (line ~ /^## /)
            print ".SS " roff(substr(line, 4)) > output
        if (line !~ /^\| `--/)
            continue
        gsub(/\\\|/, "\001", line)
        split(line, cells, / *\| */)
        print ".TP\n\\fB" roff(cells[2]) "\\fR\n" roff(cells[3]) > output
        if (cells[4] != "")
            print roff("Takes " cells[4] ". Default: " cells[5] ".") > output
    }
}

$0 == "@SETTINGS@" {
    print_settings()
    next
}

{
    gsub(/@VERSION@/, version)
    print > output
}
