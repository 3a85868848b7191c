# What code for MSVC takes from Microsoft's static runtime, and MinGW's lacks. Only bindings/test windows links it.

        .text
# The stack probe. MinGW's keeps the same registers.
        .globl __chkstk
__chkstk:
        jmp ___chkstk_ms

        .data
# Names that must exist, and that nothing calls or reads: the table of C++'s type_info, which a panic's type points to,
# and the mark of code with floating point.
        .globl "??_7type_info@@6B@", _fltused
"??_7type_info@@6B@":
_fltused:
        .quad 0
