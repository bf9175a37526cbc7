import glob
import subprocess
from setuptools import find_packages, setup
from torch.utils.cpp_extension import BuildExtension, CppExtension

subprocess.check_call(["bash", "codegen/generate.sh"])
setup(name="torch_lyra", version=open("version.txt").read().strip(), packages=find_packages(),
      install_requires=open("requirements.txt").read().split(),
      ext_modules=[CppExtension("torch_lyra._LPUC", glob.glob("torch_lyra/csrc/**/*.cpp", recursive=True),
                                libraries=["lyrart", "lydnn", "lccl"])],
      cmdclass={"build_ext": BuildExtension})
