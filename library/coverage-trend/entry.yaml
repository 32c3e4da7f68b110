title: Coverage trend with a chart
group: Reports
needs: ["a test runner that writes lcov.info or Istanbul's coverage-summary.json"]
