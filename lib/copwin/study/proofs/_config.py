"""The `proofs` section of the config."""

from pydantic import Field

from ...experiment import Amount, Count, Section


class ProofsConfig(Section):
    """The proofs study. Its instances are those of the section `search`."""

    skip: list[str] = Field(default=[])
    """Names of graphs or problems to leave out, or patterns such as `lejeune-j15-*`."""
    work_limit: Count = 1_000_000_000_000
    """For each solve. Where it is too little, the proof gives only a bound."""
    memory_limit: Amount = 4
    """Gigabytes, for each solve and for each check."""
