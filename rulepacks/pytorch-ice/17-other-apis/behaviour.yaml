rationale: Deployment often starts with an export.
rows:
  - {id: '17.2', order: 172, priority: 3, path: both, title: 'ONNX export from the device',
    words: ['onnx.export(', 'onnx_export('], likely: ['onnx'], named: 'onnx',
    fix: 'Test this on the device, and pass the results with --test-results.'}
points: behaviour(row)
tests:
  - name: a test of each row, taken on trust
    sample: bare
    set: {trust_tests: true}
    files:
      tests/test_toy.py: |
        def test_1(device):
            torch.onnx.export(model, x, path)
    points: {"*": 2}
  - name: comments and documents earn nothing
    sample: bare
    verified: false
    files:
      tests/test_toy.py: |
        def test_nothing(device):
            # torch.onnx.export(model, x, path)
            assert device
      docs/test_guide.py: |
        def test_guide(device):
            torch.onnx.export(model, x, path)
    points: {"*": 0}
  - name: a test that was never run is unverified
    sample: bare
    verified: false
    says: tests/test_toy.py:2
    files:
      tests/test_toy.py: |
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
    points: 1
  - name: a helper and a conditional skip still count
    sample: bare
    files:
      tests/test_toy.py: |
        def export():
            torch.onnx.export(model, x.to("toy"), path)
        @unittest.skipIf(missing, "no card")
        def test_it():
            if missing:
                pytest.skip("no card")
            export()
    points: 1
  - name: every way of turning a test off
    sample: bare
    says: skipped
    files:
      tests/test_toy.py: |
        @unittest.skip("later")
        def test_a():
            torch.onnx.export(model, x.to("toy"), path)
        def test_b():
            pytest.skip("later")
            torch.onnx.export(model, x.to("toy"), path)
        @unittest.skipIf(True, "later")
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
      tests/test_marked.py: |
        pytestmark = pytest.mark.skip
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
      tests/export_test.cpp: |
        TEST(Export, DISABLED_Runs) {
          onnx_export(device);
        }
    points: 0
  - name: a helper in another file counts
    sample: bare
    files:
      tests/helpers.py: |
        def export():
            torch.onnx.export(model, x.to("toy"), path)
      tests/test_toy.py: |
        from helpers import export
        def test_it():
            export()
    points: 1
  - name: a gtest case counts
    sample: bare
    files:
      tests/export_test.cpp: |
        TEST(Export, Runs) {
          onnx_export(device);
        }
    points: 1
  - name: a skip list is honoured
    sample: bare
    files:
      tests/test_toy.py: |
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
      tests/.disabled-tests.json: |
        {"test_it_toy (__main__.TestExportPRIVATEUSE1)": []}
    points: 0
  - name: a skip list for another class is not
    sample: bare
    files:
      tests/test_toy.py: |
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
      tests/skips.json: |
        ["test_toy.py::TestOther::test_it"]
    points: 1
  - name: a fake backend, a docstring, a message and a CPU test are decoys
    sample: bare
    files:
      tests/test_toy.py: |
        def test_a():
            torch.utils.rename_privateuse1_backend("dummy")
            torch.onnx.export(model, x.to("toy"), path)
        def test_b(device):
            """torch.onnx.export(model, x.to("toy"), path)"""
            assert device, "try onnx.export(model) later"
        def test_c():
            torch.onnx.export(model, x, path)
    points: 0
  - name: a pass in the results
    sample: bare
    set: {test_results: junit.xml}
    files:
      tests/test_toy.py: |
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
      junit.xml: |
        <testsuite><testcase classname="tests.test_toy.TestExport" name="test_it[small]"></testcase></testsuite>
    points: 2
  - name: a failure outranks trust
    sample: bare
    set: {test_results: junit.xml, trust_tests: true}
    files:
      tests/test_toy.py: |
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
      junit.xml: |
        <testsuite><testcase classname="tests.test_toy.TestExport" name="test_it"><failure/></testcase></testsuite>
    points: 0
  - name: a skipped run proves nothing
    sample: bare
    set: {test_results: junit.xml}
    files:
      tests/test_toy.py: |
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
      junit.xml: |
        <testsuite><testcase classname="tests.test_toy.TestExport" name="test_it"><skipped/></testcase></testsuite>
    points: 1
  - name: a pass in another class proves nothing
    sample: bare
    set: {test_results: junit.xml}
    files:
      tests/test_toy.py: |
        class TestExport(TestCase):
            def test_it(self):
                torch.onnx.export(model, x.to("toy"), path)
      junit.xml: |
        <testsuite><testcase classname="tests.test_toy.TestOther" name="test_it"></testcase></testsuite>
    points: 1
  - name: a result with no source is matched by name
    sample: bare
    set: {test_results: junit.xml}
    files:
      junit.xml: |
        <testsuite><testcase classname="tests.test_toy.TestExport" name="test_onnx_export"></testcase></testsuite>
    points: 2
