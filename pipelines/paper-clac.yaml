description: Explicit relations from constituency trees, as published by Laali, Davoodi and Kosseim (2015).
language: en
reader: {use: conll-syntax}
stages:
  - {id: connective, use: connective-clac}
  - {id: arguments, use: arguments-clac}
  - {id: sense, use: sense-commonest}
writers: [{use: json}]
