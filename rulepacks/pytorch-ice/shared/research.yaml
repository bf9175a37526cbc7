# What can be said about a private backend, from its package and from saved documents. Nothing here is scored.
tables:
  # For each topic: words in documents, PyTorch's own names for it, the checklist's sections, and what to ask.
  topics:
    - {title: Execution model, sections: [], words: 'ahead.of.time|\bAOT\b|model conver|convert\w* (the |your |a )?model|lazy tensor|compile.only|remote (API|execution|service)|eager mode',
      names: [mark_step],
      question: "Does it run PyTorch eagerly, or by AOT compilation, model conversion, lazy tensors, compile-only mode or a remote API?"}
    - {title: Devices, sections: ["1", "2", "3", "4", "6", "9"], words: '\bdevices?\b|\bcards?\b|\bstreams?\b', names: [device_count, current_device, set_device, is_available, current_stream, Stream],
      question: "How are devices named, counted and selected?"}
    - {title: Operators, sections: ["8"], words: '\boperators?\b|\bops\b|fall.?back', names: [],
      question: "Which operators run natively, and what happens to the others?"}
    - {title: Training, sections: ["7", "10", "16"], words: '\btrain|autograd|backward|inference.only|fine.tun', names: [GradScaler],
      question: "Is training supported, and through autograd?"}
    - {title: Memory, sections: ["5"], words: '\bmemory\b|\bHBM\b|\bOOM\b', names: [memory_allocated, memory_reserved, memory_stats, mem_get_info, empty_cache],
      question: "How is device memory managed and reported?"}
    - {title: Checkpoints, sections: ["13"], words: 'checkpoint|state_dict|safetensors|torch\.(save|load)', names: [],
      question: "Do CUDA checkpoints load, and do its own load elsewhere?"}
    - {title: Precision, sections: ["11", "19", "20"], words: '\b(fp|bf|float|int)(4|8|16|32|64)\b|bfloat16|precision|quanti[sz]', names: [get_amp_supported_dtype, is_bf16_supported],
      question: "Which element types are supported, and how do results compare with CUDA's?"}
    - {title: Compilation, sections: ["12"], words: 'torch\.compile|compiler|dynamic shapes?|recompil', names: [],
      question: "Does `torch.compile` work, and are dynamic shapes supported?"}
    - {title: Distribution, sections: ["14"], words: 'distributed|collective|all.?reduce|(tensor|data|pipeline).parallel|multi.(node|host|card)', names: [all_reduce, DistributedDataParallel],
      question: "Which collectives and kinds of parallelism exist?"}
    - {title: Ecosystem, sections: ["15", "17", "18", "21"], words: 'transformers|hugging.?face|vllm|torchvision|deepspeed|diffusers|onnx', names: [],
      question: "Which libraries and models are known to work?"}
    - {title: Migration cost, sections: [], words: 'migrat|\bport(ing|ed)?\b|code changes?|drop.in|rewrit', names: [],
      question: "What must change in a CUDA training or serving script?"}

define:
  research_documents: >-
    [file for file in target.files_under(param.docs, ["*.md", "*.txt", "*.rst", "*.html", "*.htm"]) + metadata_files
                      + target.files(["/README*", "docs/**/*.md", "docs/**/*.rst"]) if known(file.text)]
  statements_on(topic): >-
    [{"text": brief(" ".join(line.text.find_all(r"(?:^|>)([^<>]+)")).strip("#*- "), 220), "source": f"{line.file.name}:{line.line}"}
     for file in research_documents for line in file.search(f"(?i)^(?=.{{25}})(?!(?:Requires-\\w+|Provides-Extra|Classifier|Project-URL|Keywords):).*(?:{topic.words}).*$")[:3]][:6]
  # Only PyTorch's own name for a thing says that it is offered. A name that holds one of the topic's words does not.
  names_on(topic): >-
    [{"name": name, "source": found.node.place} for name in topic.names for found in python_definitions(source, name)[:1]]
  research: >-
    none if is_scored else
    {"package": {"Package": package_name, "Version": backend_version,
                 "Summary": package_field("summary") or package_field("description")},
     "package_source": first(metadata_files).relative or first(project_tables).file.relative or "setup.py",
     "binaries": [file.relative for file in binaries][:8],
     "converter": {"call": converter.callee, "source": converter.place} if converter else none,
     "documents": len(research_documents),
     "topics": [{"title": topic.title, "question": topic.question, "statements": statements_on(topic), "names": names_on(topic),
                 "answers": [answer for answer in answers if answer.section in topic.sections],
                 "probes": probe_notes(topic.sections)}
                for topic in tables.topics]}
