"""When a thread learns of the states that another has met."""

import numpy as np
import pytest

from copwin._jit import kernel
from copwin.search._branch._memo import find_dominator, new_memos, no_relabellings, publish
from copwin.search._meter import toy_meter
from copwin.search._network import unroll


@kernel
def is_dominated(network, memo, turned, places, value, mass):
    return find_dominator(network, memo, turned, np.int64(1), places, value, mass, False)[0] > 0


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize(("writer", "reader"), [(0, 1), (1, 0)])
def test_a_record_closes_worse_states_of_another_thread_once_it_is_shared(at_once, writer, reader):
    network = unroll(toy_meter())
    memos, turned = new_memos(network, 1e6, 2, at_once=at_once), no_relabellings(network)

    def closes(thread, value):
        return is_dominated(network, memos[thread], turned, network.origins, value, network.mass)

    assert not closes(writer, 0.5)
    assert closes(reader, 0.2) == at_once
    for memo in memos if not at_once else ():
        publish(memo)
    assert closes(reader, 0.4)
    assert not closes(reader, 0.6)
