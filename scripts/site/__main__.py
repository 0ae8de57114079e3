from scripts.site.build import build

build()
