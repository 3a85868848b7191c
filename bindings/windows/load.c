/* load DLL SYMBOL: fails unless the DLL loads, with all that it imports, and exports the symbol. */
#include <stdio.h>
#include <windows.h>

int main(int argc, char** argv) {
    if (argc != 3) {
        fputs("usage: load DLL SYMBOL\n", stderr);
        return 2;
    }
    HMODULE library = LoadLibraryA(argv[1]);
    if (library == NULL || GetProcAddress(library, argv[2]) == NULL) {
        fprintf(stderr, "%s does not load, or lacks %s: error %lu\n", argv[1], argv[2], GetLastError());
        return 1;
    }
    return FreeLibrary(library) ? 0 : 1;
}
