ruleDirs: [ast-grep]
# ast-grep takes a header for C unless it is told otherwise.
languageGlobs: {cpp: ["*.h"]}
