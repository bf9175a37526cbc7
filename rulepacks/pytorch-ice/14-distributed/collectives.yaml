rationale: Each collective that the process group leaves out throws when it is called.
rows:
  - id: "14.all_reduce"
    order: 148
    priority: 1
    path: both
    title: "The process group implements `all_reduce`"
    fix: "Override `allreduce` in the process group."
    methods: [[allreduce]]
  - id: "14.broadcast"
    order: 149
    priority: 1
    path: both
    title: "The process group implements `broadcast`"
    fix: "Override `broadcast` in the process group."
    methods: [[broadcast]]
  - id: "14.all_gather"
    order: 150
    priority: 2
    path: both
    title: "The process group implements `all_gather`"
    fix: "Override `allgather` in the process group."
    methods: [[allgather, _allgather_base, all_gather_single]]
  - id: "14.reduce_scatter"
    order: 151
    priority: 2
    path: both
    title: "The process group implements `reduce_scatter`"
    fix: "Override `reduce_scatter` in the process group."
    methods: [[reduce_scatter, _reduce_scatter_base, reduce_scatter_single]]
  - id: "14.barrier"
    order: 152
    priority: 2
    path: both
    title: "The process group implements `barrier`"
    fix: "Override `barrier` in the process group."
    methods: [[barrier]]
  - id: "14.send_recv"
    order: 153
    priority: 3
    path: both
    title: "The process group implements `send` and `recv`"
    fix: "Override `send` and `recv` in the process group."
    methods: [[send], [recv]]
  - id: "14.all_to_all"
    order: 154
    priority: 3
    path: both
    title: "The process group implements `all_to_all`"
    fix: "Override `alltoall` in the process group."
    methods: [[alltoall, alltoall_base, all_to_all_single]]
points: >-
  graded_parts([collective_part(names) for names in row.methods],
               f"{listed([name for names in row.methods for name in names])} in a process group class")
tests:
  - name: a complete runtime
    sample: [bare, runtime]
    points: 2
  - name: the names in comments, docs, tests, unused macros and other classes
    sample: [bare, runtime_decoys]
    points: 0
  - name: a group in Python, with an idle barrier and a method that raises
    sample: bare
    files:
      torch_toy/group.py: |
        import torch.distributed as dist

        class Group(dist.ProcessGroup):
            def allreduce(self, tensors, options):
                ring.sum(tensors)
                return finished_work(tensors)

            def barrier(self, options):
                return finished_work([])

            def broadcast(self, tensors, options):
                raise NotImplementedError

            def send(self, tensors, peer, tag):
                return ring.post(tensors, peer)

        dist.Backend.register_backend("toyccl", Group)
    points: {"14.all_reduce": 2, "14.barrier": 1, "14.send_recv": 1, "*": 0}
  - name: a sibling method that throws does not matter
    sample: [bare, runtime]
    edit: [[csrc/group.cpp, "  WorkPtr recv(", "  WorkPtr recvAnysource() { throw Error(\"no recv\"); }\n  WorkPtr recv("]]
    points: 2
  - name: a registered group whose source is not here
    sample: [bare, runtime]
    delete: csrc/group.cpp
    verified: false
    points: 0
  - name: a fork on CUDA's key has its own group, and not Gloo's methods
    files:
      c10/core/DispatchKey.h: ""
      c10/cuda/guard.cpp: C10_REGISTER_GUARD_IMPL(CUDA, Guard);
      torch/csrc/distributed/c10d/groups.hpp: |
        class ProcessGroupGloo : public Backend { Work barrier(Options o) override { return gloo::barrier(o); } };
        class ProcessGroupNCCL : public Backend { Work allreduce(Tensors t) override { return ring.sum(t); } };
    points: {"14.all_reduce": 2, "*": 0}
