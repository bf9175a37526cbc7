# `--set workload=inference` leaves out the rows that only training needs.
parameters:
  workload:
    default: training
    choices: [training, inference]
    help: "`inference` makes the rows that only training needs N/A."

metadata:
  workload: param.workload

tables:
  # Each row, with what it is there for.
  training_only:
    "8.2.loss-functions": losses
    "8.4.1": gradients
    "8.5.4": gradients
    "10.1": gradients
    "10.2": gradients
    "10.3": gradients
    "10.4": gradients
    "10.5": gradients
    "10.6": gradients
    "10.7": gradients
    "10.8": gradients
    "10.9": gradients
    "11.3": a falling loss
    "11.7": loss scaling
    "14.4": synchronised gradients
    "14.5": sharded gradients and optimizer state
    "14.7": optimizer steps across hosts
    "18.2.autograd": tests of gradients
    "20.3": loss curves
    "21.deepspeed": a training framework
    "21.megatron-lm": a training framework
    "21.torchtune": a fine-tuning library

define:
  is_for_inference: param.workload == "inference"
  off_workload(id): >-
    not_applicable(f"Only training needs {tables.training_only[id]}; the workload is inference")
    if is_for_inference and id in tables.training_only else none
  workload_notice: >-
    f"Scored for inference: the {len(tables.training_only)} rows that only training needs are N/A, unless answered."
    + " The score does not compare with one for training."
    if is_for_inference and is_scored else none
