"""Numba's compiler, without the work that kernels and their helpers do not need."""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler, datamodel, typed_passes, types, untyped_passes

# These serve closures, array expressions and `with` blocks, of which kernels have none.
_NEEDLESS_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.MakeFunctionToJitFunction,
    typed_passes.NopythonRewrites,
)


class _NamedTupleModel(datamodel.models.TupleModel):  # type: ignore[misc]
    """Passes a named tuple of ours as one value. Numba would take it apart into hundreds of numbers at each call."""

    @property
    def _is_ours(self) -> bool:
        return bool(self.fe_type.instance_class.__module__.startswith("ggp."))

    def get_argument_type(self) -> Any:
        return self.get_value_type() if self._is_ours else super().get_argument_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value if self._is_ours else super().as_argument(builder, value)

    def from_argument(self, builder: Any, value: Any) -> Any:
        return value if self._is_ours else super().from_argument(builder, value)


datamodel.default_manager.register(types.containers.NamedTuple, _NamedTupleModel)


class _Library(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code whose functions are not optimised one by one. A kernel is optimised as a whole."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout


class _HelperLibrary(_Library):
    """The code of a helper, left unoptimised and without that of the helpers it calls. Each kernel gets a copy."""

    def finalize(self) -> None:
        self._finalized = True
        shared = self._get_module_for_linking()
        # Numba looks a helper up in the JIT, though only kernels call it. Its environment is enough for that.
        environments = [str(own) for own in shared.global_variables if "NumbaEnv" in own.name]
        self._final_module = binding.parse_assembly("\n".join(environments))
        self._final_module.triple = shared.triple
        self._final_module.data_layout = shared.data_layout
        super()._finalize_final_module()


class _KernelLibrary(_Library):
    """The code of a kernel. Its copies of helpers are private, so LLVM may drop the arguments that they do not use."""

    def finalize(self) -> None:
        self._linking_libraries = _called_by(self)
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        super()._optimize_final_module()


def _called_by(library: Any) -> list[Any]:
    """All the libraries that one needs. Each comes before those that it calls, since only what is wanted is linked."""
    finished: dict[Any, None] = {}

    def visit(caller: Any) -> None:
        for called in caller._linking_libraries if isinstance(caller, _Library) else ():
            if called not in finished:
                visit(called)
                finished[called] = None

    visit(library)
    return list(finished)[::-1]


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    """The compiler for a function that Python calls."""

    library_class: type = _KernelLibrary

    def __init__(self, typing_context: Any, context: Any, _: Any, *others: Any) -> None:
        library = self.library_class(context.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing_context, context, library, *others)

    def define_pipelines(self) -> list[Any]:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [entry for entry in pipeline.passes if entry[0] not in _NEEDLESS_PASSES]
        pipeline.finalize()
        return [pipeline]


class HelperCompiler(KernelCompiler):
    """The compiler for a function that only kernels call."""

    library_class = _HelperLibrary
