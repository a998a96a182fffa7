fetch:
  proxy: http://127.0.0.1:8070
