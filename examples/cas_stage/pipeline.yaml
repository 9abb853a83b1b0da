extends: en
stages:
  - {id: questions, use: questions.py:Questions}
