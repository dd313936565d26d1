kernel_sources = files(
  'backend.cu',
  'bitwise.cu',
  'device_scan.cu',
  'hybrid/hybrid.cu',
  'naive.cu',
  'onesweep.cu',
  'platform.cu',
)
