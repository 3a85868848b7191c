# Checks the plugin's headers for the rules of Unreal's header tool that are easiest to break. The tool is not run.

function complain(what) {
    print FILENAME ":" FNR ": " what
    failed = 1
}

FNR == 1 {
    generated = FILENAME
    sub(/.*\//, "", generated)
    sub(/\.h$/, ".generated.h", generated)
    has_generated = 0
}

/^#include/ {
    if (has_generated) complain("the generated header must be the last include")
    if (index($0, "\"" generated "\"")) has_generated = 1
}

/^U(CLASS|STRUCT|ENUM)\(/ && !has_generated { complain("it does not include " generated) }

# A macro's specifiers may take several lines, and so may the declaration after it.
/^ *U(PROPERTY|FUNCTION)\(/ { specifiers = declaration = ""; reading = "specifiers" }
reading == "specifiers" {
    specifiers = specifiers $0
    if (/\)$/) reading = "declaration"
    next
}
reading == "declaration" {
    declaration = declaration $0
    if (!/[;}]$/) next
    reading = ""
    sub(/\{.*/, "", declaration)
    exposed = specifiers ~ /Blueprint(Read|Callable|Pure|NativeEvent)/
    if ((exposed || specifiers ~ /Anywhere/) && specifiers !~ /Category/) complain("a plugin's member needs a Category")
    if (exposed && declaration ~ /uint(16|32|64)/) complain("Blueprints have no such integer")
    if (declaration ~ /::[a-z]|Tl[A-Z]/) complain("the type is not reflected")
    if (specifiers ~ /UPROPERTY/ && declaration ~ /\*/) complain("a property must be a TObjectPtr")
}

END { exit failed }
