"""Numba's compiler, without the work that kernels and their helpers do not need."""

from typing import Any

from llvmlite import binding
from numba.core import codegen, compiler


class _HelperLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code of a helper, left unoptimised. Each kernel gets its own copy, and optimises that."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self.codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True
        self._get_module_for_linking()
        for function in self.get_defined_functions():
            function.linkage = binding.Linkage.available_externally
        super()._finalize_final_module()


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """The code of a kernel. Its copies of helpers are private, so LLVM may drop the arguments that they do not use."""

    def _optimize_final_module(self) -> None:
        for function in self.get_defined_functions():
            if function.linkage == binding.Linkage.linkonce_odr:
                function.linkage = binding.Linkage.internal
        super()._optimize_final_module()


class KernelCompiler(compiler.Compiler):  # type: ignore[misc]
    """The compiler for a function that Python calls."""

    library_class: type = _KernelLibrary

    def __init__(self, typing_context: Any, context: Any, _: Any, *others: Any) -> None:
        library = self.library_class(context.codegen(), "kernel")
        library.enable_object_caching()
        super().__init__(typing_context, context, library, *others)


class HelperCompiler(KernelCompiler):
    """The compiler for a function that only kernels call."""

    library_class = _HelperLibrary
