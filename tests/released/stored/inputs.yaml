format: 1
values: {K: 24, R: 40}
tensors:
  rows_ptr: {type: i32, shape: [K], range: [0, R], unique: true}
