kernel_sources = files(
  'backend.cu',
  'bitwise.cu',
  'device/scan.cu',
  'hybrid/hybrid.cu',
  'hybrid/keys32.cu',
  'hybrid/keys64.cu',
  'hybrid/segments/packs32.cu',
  'hybrid/segments/packs64.cu',
  'naive.cu',
  'onesweep.cu',
  'platform.cu',
)
