# CMake does the building. These are the commands that people type.
.PHONY: all demo test test-windows test-arm64 test-fetch test-cluster package unity web editor bench generate pictures lint sanitize fuzz clean configure

all: configure
	cmake --build build --target quoin_cli quoin_shared paint_sphere

demo: all
	build/quoin cook examples/paint_sphere.quoin -o build/demo.glb -o build/demo.png
	@echo "Wrote build/demo.glb and build/demo.png"

test: configure
	scripts/install test
	-scripts/install csharp
	scripts/install web test-web
	cmake --build build
	scripts/web
	ctest --test-dir build --output-on-failure --parallel 2

test-windows:
	scripts/install build windows test-windows
	scripts/cross test windows '$(TESTS)'

test-arm64:
	scripts/install build test-arm64
	scripts/cross test linux-arm64 '$(TESTS)'

test-fetch:
	scripts/install build test-fetch
	python3 -B tests/install/fetch_content.py

test-cluster: all
	scripts/install test-cluster
	QUOIN_BUILD=$(CURDIR)/build python3 -B tests/cluster/many_workers.py

package: all
	scripts/install package
	cd build && cpack

unity:
	scripts/install build windows unity
	scripts/cross build linux
	scripts/cross build windows
	scripts/cross build macos-x86_64
	scripts/cross build macos-aarch64
	scripts/unity_libraries
	scripts/package_unity.py build/unity build

web:
	scripts/install build web
	scripts/web

editor: web
	cd web && npx vite preview editor --outDir ../../build/editor --open

bench: configure web
	cmake --build build --target quoin-bench quoin_shared
	scripts/install csharp
	bench/compare.py $(CASES)

generate: configure
	scripts/install lint
	scripts/generate

pictures: all
	scripts/install pictures
	scripts/pictures

lint: configure
	scripts/install lint csharp web
	scripts/lint

sanitize:
	scripts/install build test sanitize
	scripts/sanitize

FUZZ_SECONDS ?= 600
FUZZ_FORMATS ?= obj mtl geo bgeo bgeo.sc gltf glb ply stl svg
fuzz:
	scripts/install build sanitize
	cmake -S . -B build/fuzz -G Ninja -DCMAKE_C_COMPILER=clang -DQUOIN_FUZZ=ON -DQUOIN_SANITIZE=address,undefined
	cmake --build build/fuzz --target fuzz_tessellate fuzz_wrangle fuzz_read fuzz_ops
	mkdir -p build/fuzz/corpus build/fuzz/steps
	cd build/fuzz && ./fuzz_tessellate corpus -max_len=512 -timeout=30 -max_total_time=$(FUZZ_SECONDS)
	cd build/fuzz && ./fuzz_ops steps -max_len=256 -len_control=0 -timeout=30 -max_total_time=$(FUZZ_SECONDS)
	python3 tests/lang/fuzz_seeds.py build/fuzz
	cd build/fuzz && ./fuzz_wrangle snippets -dict=wrangle.dict -max_len=2048 -timeout=30 -max_total_time=$(FUZZ_SECONDS)
	for format in $(FUZZ_FORMATS); do scripts/fuzz_format $$format $(FUZZ_SECONDS) || exit; done

clean:
	rm -rf build

configure:
	@scripts/install build
	@[ -f build/build.ninja ] || cmake -S . -B build -G Ninja -DQUOIN_TESTS=ON
