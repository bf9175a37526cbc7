id: no-request-data-in-sql
title: Request data never becomes SQL text
rationale: Whoever sends the request could rewrite the statement.
sites: product_calls
let:
  statement: call.arg("sql", 0)
where: call.name in ["execute", "executemany"] and statement.derives_from("flask.request")
evidence: "`{brief(statement.text, 60)}` is built from the request"
fix: Put a placeholder in the statement, and pass the value as a parameter.
tests:
  - name: through two locals
    source: |
      from flask import request

      def find(db):
          name = request.args["name"]
          sql = f"select * from books where title = '{name}'"
          return db.execute(sql)  # expect: fail
  - name: as a parameter
    source: |
      from flask import request

      def find(db):
          return db.execute("select * from books where title = ?", [request.args["name"]])
