NAME = "lumen"
KEY = "PrivateUse1"
