"""What the provider offers to our interposer."""

import pytest

from support.product import SOURCE
from support.trace import StackIds


@pytest.mark.parametrize("depth", [8, 128])
def test_an_interposer_gets_the_id_of_the_id_form(daemon, tracer, build, product, depth):
    wrapper = build.library(
        "safety/asking_wrapper.c",
        flags=("-O2", f"-I{SOURCE}/src", f"-DDEPTH={depth}"),
        libs=(product.provider, "-llttng-ust", "-ldl"),
        name="liblttng-ust-asking.so",
    )
    program = build("safety/asking.c", libs=(wrapper, f"-Wl,-rpath-link={product.lib}", "-ldl"))
    session = daemon.start(f"id_{depth}", f"user_{depth}")
    daemon.run([program, tracer.plugin()])

    events, ids = session.events(), StackIds()
    assert len(events) == 3 * 3 * (16 + 40 + 1 + 24)
    for event in events:
        assert ids.resolve(event.value(f"id_{depth}")) == event.stack(f"user_{depth}")
        assert ids.resolve(int(event.fields["label"])) == event.stack(f"user_{depth}")
    assert len(ids.stacks) > 30
