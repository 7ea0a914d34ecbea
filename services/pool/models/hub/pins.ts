export type RepositoryFile = { path: string; bytes?: number | undefined; sha256?: string | undefined };
export type Pin = { revision: string; files: RepositoryFile[] };

/** Repositories whose contents are fixed here, so that neither the hub nor a mirror is trusted for them. */
export const pins: Record<string, Pin> = {
  "HuggingFaceTB/SmolLM2-135M": {
    revision: "93efa2f097d58c2a74874c7e644dbc9b0cee75a2",
    files: [
      {
        path: "config.json",
        bytes: 704,
        sha256: "1d556eab73b69c7f11f64c557a2f9c6f440bd4c6b89bb2584a6b498c92603843",
      },
      {
        path: "tokenizer.json",
        bytes: 2_104_556,
        sha256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
      },
      {
        path: "tokenizer_config.json",
        bytes: 3_658,
        sha256: "4bb9af56a342753d39374f4016a16574cab299fe088e896f425ce3c433f61424",
      },
      {
        path: "model.safetensors",
        bytes: 269_060_552,
        sha256: "80521b40281d6ce74e35c9282c22539e75aa0ac8578892b2a59955ef78d55da1",
      },
    ],
  },
  "HuggingFaceTB/SmolLM2-360M-Instruct": {
    revision: "a10cc1512eabd3dde888204e902eca88bddb4951",
    files: [
      {
        path: "config.json",
        bytes: 846,
        sha256: "224f72354f10d617a359cc82ad15a3c96e866b9b2ffadb81997eeea9e88e22ee",
      },
      {
        path: "tokenizer.json",
        bytes: 2_104_556,
        sha256: "9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c",
      },
      {
        path: "tokenizer_config.json",
        bytes: 3_764,
        sha256: "4ec77d44f62efeb38d7e044a1db318f6a939438425312dfa333b8382dbad98df",
      },
      {
        path: "model.safetensors",
        bytes: 723_674_912,
        sha256: "e6bffe7435d7ddc10fd3b9a9efd429dafbacb1cb17015fb5562664e7532bf86e",
      },
    ],
  },
};
