import sys, tomllib
from pathlib import Path
import jinja2

def live(spec):
    for family in spec["family"].values():
        for op in family["ops"]:
            if op.get("status", family.get("status")) != "planned":
                yield op

spec, template, out = map(Path, sys.argv[1:])
ops = list(live(tomllib.loads(spec.read_text())))
out.write_text(jinja2.Template(template.read_text()).render(ops=ops, key="PrivateUse1"))
