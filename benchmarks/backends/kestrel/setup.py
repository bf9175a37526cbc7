from glob import glob
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension

sources = sorted(glob("csrc/*.cpp") + glob("csrc/core/*.cpp") + glob("csrc/ops/*.cpp"))
setup(
    name="torch-kestrel", version="0.14.2", packages=["torch_kestrel"],
    install_requires=["torch==2.9.1", "numpy"],
    extras_require={"bench": ["torch>=2.4", "tabulate"]},
    ext_modules=[CppExtension("torch_kestrel._C", sources, include_dirs=["csrc"], libraries=["krt", "kdnn"])],
    cmdclass={"build_ext": BuildExtension},
    entry_points={"torch.backends": ["kestrel = torch_kestrel:bring_up"]},
)
