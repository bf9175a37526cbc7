"""A small book service. This example is deliberately wrong: it breaks each rule of packs/web-service once."""

import sqlite3

import requests
from flask import Flask, request

app = Flask(__name__)


@app.get("/books")
def books():
    author = request.args["author"]
    sql = f"select title from books where author = '{author}'"
    return sqlite3.connect("books.db").execute(sql).fetchall()


@app.get("/books/<int:number>/cover")
def cover(number):
    return requests.get(f"https://covers.example/{number}").content
