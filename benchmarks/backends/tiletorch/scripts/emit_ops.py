"""Write one boxed registration for each entry of ops/aten.yml."""
import sys
import yaml

LINE = 'm.impl("{func}", torch::CppFunction::makeFromBoxedFunction<&record<tile::{node}>>());\n'
with open(sys.argv[1]) as src, open(sys.argv[2], "w") as out:
    for group in yaml.safe_load(src).values():
        for op in group:
            out.write(LINE.format(**op))
