# For gdb: steps through each instruction of the functions in $EXPORTS, and prints each word that has
# a location, in each frame, as `= FUNCTION LINE NAME VALUE`.
import os

import gdb


def words(name, value):
    if value.type.code == gdb.TYPE_CODE_ARRAY:
        for index in range(min(value.type.range()[1] + 1, 8)):
            yield from words(f"{name}[{index}]", value[index])
    elif not value.is_optimized_out:
        yield name, value.format_string(format="x")[2:]


def frames():
    frame = gdb.newest_frame()
    while frame.name() != "main":
        yield frame
        frame = frame.older()


seen = set()
for export in os.environ["EXPORTS"].split():
    gdb.Breakpoint("*" + export, internal=True)
gdb.execute("run", to_string=True)
while gdb.selected_inferior().pid:
    for step in range(2000):
        if not list(frames()):
            break
        for frame in frames():
            for symbol in (each for each in frame.block() if not each.is_function):
                for name, value in words(symbol.name, symbol.value(frame)):
                    seen.add(f"= {frame.name()} {frame.find_sal().line} {name} {value}")
        gdb.execute("stepi", to_string=True)
    gdb.execute("continue", to_string=True)
print("\n".join(sorted(seen)))
