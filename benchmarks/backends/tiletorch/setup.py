from setuptools import setup

TORCH_VERSION = "2.1.2"
setup(name="tiletorch", version="3.4.0", packages=["tiletorch"], package_dir={"tiletorch": "python"},
      package_data={"tiletorch": ["*.so"]}, install_requires=[f"torch=={TORCH_VERSION}", "tqdm"])
