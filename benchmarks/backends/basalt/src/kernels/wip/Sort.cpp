#include <ATen/native/Sorting.h>
#include <bsl/radix.h>
namespace at::native {
REGISTER_XPU_DISPATCH(sort_stub, &bsl::radix_sort);
REGISTER_XPU_DISPATCH(topk_stub, &bsl::radix_select);
}
