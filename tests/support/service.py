"""Drives tests/apps/record/service.c."""


def tell(process, *commands):
    for command in commands:
        process.stdin.write(f"{command}\n")
        process.stdin.flush()
        assert process.stdout.readline() == "done\n"


def view_so_far(tool):
    return tool.run("view", tool.trace, status=None).stdout
