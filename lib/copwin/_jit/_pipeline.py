"""Compiles a kernel and all of its subroutines as one unit.

Numba optimises each function, and makes machine code of it, together with everything that it calls.
A subroutine five calls deep is thus compiled six times, and only the last is ever run. Here a
subroutine stays LLVM's intermediate code until a kernel links it in.
"""

from typing import Any

from llvmlite.binding import create_new_module_pass_manager
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes

# These passes serve array expressions and comprehensions, which a bare kernel cannot have.
_FOR_NEW_ARRAYS = NopythonRewrites, InlineClosureLikes


class _NoEngine:
    """Stands in for the code generator of a library that has no machine code."""

    def set_env(self, name: str, environment: Any) -> None:
        pass


class _Unit(JITCodeLibrary):
    """A kernel's code."""

    def _optimize_functions(self, module: Any) -> None:
        """Only tidy a function: the full optimisation comes once all is linked."""
        module.data_layout = self._codegen._data_layout
        passes = create_new_module_pass_manager()
        passes.add_sroa_pass()
        # Numba unpacks whole tuples of arrays. Dropping the unused parts first is the cheaper way.
        passes.add_aggressive_dce_pass()
        passes.add_simplify_cfg_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, self._codegen._pass_builder())


class _Part(_Unit):
    """A subroutine's code, for kernels to link."""

    codegen: Any = _NoEngine()

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class KernelCompiler(Compiler):
    library: type[JITCodeLibrary] = _Unit

    def define_pipelines(self) -> Any:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        (pipeline,) = super().define_pipelines()
        if not state.flags.nrt:
            pipeline.passes = [each for each in pipeline.passes if each[0] not in _FOR_NEW_ARRAYS]
        return [pipeline]


class SubroutineCompiler(KernelCompiler):
    library = _Part
