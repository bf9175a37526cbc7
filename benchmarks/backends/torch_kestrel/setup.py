import subprocess
from setuptools import Extension, find_packages, setup

subprocess.check_call(["cmake", "-S", ".", "-B", "build"])
subprocess.check_call(["cmake", "--build", "build", "--target", "install"])
setup(
    name="torch_kestrel", version="0.3.0", packages=find_packages(exclude=["tests"]),
    install_requires=["torch>=2.9,<2.10"],
    ext_modules=[Extension("torch_kestrel._C", ["torch_kestrel/csrc/Module.cpp"], include_dirs=["csrc"],
                           libraries=["torch_kestrel", "torch_python"], library_dirs=["torch_kestrel/lib"])],
    entry_points={"torch.backends": ["torch_kestrel = torch_kestrel:_autoload"]},
)
