import { open } from "node:fs/promises";
import { alignUp, magic, type TensorType, tensorBytes, tensorTypes, valueTypes } from "./format.ts";

/** libllama insists on each key's exact type, so numbers say which they are. */
export type MetadataValue =
  string | boolean | { u32: number } | { f32: number } | string[] | Int32Array | Float32Array;
export type Metadata = Record<string, MetadataValue | undefined>;

export type GgufTensor = {
  name: string;
  /** The row length first: the reverse of PyTorch's order. */
  dimensions: number[];
  type: TensorType;
  /** Each chunk is written before the next is asked for, so they may share a buffer. */
  data(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
};

export type GgufModel = { metadata: Metadata; tensors: GgufTensor[] };

export function ggufBytes(model: GgufModel): number {
  return model.tensors.reduce((sum, tensor) => sum + alignUp(bytesOf(tensor)), encodeHeader(model).length);
}

/** Writes version 3 of the format, holding one chunk of one tensor at a time. */
export async function writeGguf(
  path: string,
  model: GgufModel,
  onWritten?: (doneBytes: number) => void,
): Promise<void> {
  const file = await open(path, "w");
  let doneBytes = 0;
  const append = async (chunk: Uint8Array): Promise<void> => {
    await file.writeFile(chunk);
    doneBytes += chunk.length;
    onWritten?.(doneBytes);
  };
  try {
    await append(encodeHeader(model));
    for (const tensor of model.tensors) {
      const end = doneBytes + bytesOf(tensor);
      for await (const chunk of tensor.data()) await append(chunk);
      if (doneBytes !== end) throw new RangeError(`the data of ${tensor.name} does not fit its dimensions`);
      await append(new Uint8Array(alignUp(end) - end));
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

function bytesOf(tensor: GgufTensor): number {
  return tensorBytes(tensorTypes[tensor.type], tensor.dimensions);
}

function encodeHeader({ metadata, tensors }: GgufModel): Buffer {
  const pairs = Object.entries(metadata).flatMap(([key, value]) =>
    value === undefined ? [] : [Buffer.concat([strings([key]), ...encodeValue(value)])],
  );
  const parts = [Buffer.from(magic), u32(3), u64(tensors.length), u64(pairs.length), ...pairs];
  let offset = 0;
  for (const tensor of tensors) {
    parts.push(strings([tensor.name]), u32(tensor.dimensions.length), ...tensor.dimensions.map(u64));
    parts.push(u32(tensorTypes[tensor.type]), u64(offset));
    offset += alignUp(bytesOf(tensor));
  }
  return Buffer.concat(parts, alignUp(parts.reduce((sum, part) => sum + part.length, 0)));
}

function encodeValue(value: MetadataValue): Uint8Array[] {
  if (typeof value === "string") return [u32(valueTypes.string), strings([value])];
  if (typeof value === "boolean") return [u32(valueTypes.bool), Uint8Array.of(Number(value))];
  if ("u32" in value) return [u32(valueTypes.u32), u32(value.u32)];
  if ("f32" in value) return [u32(valueTypes.f32), view(Float32Array.of(value.f32))];
  const [type, items] = Array.isArray(value)
    ? [valueTypes.string, strings(value)]
    : [value instanceof Int32Array ? valueTypes.i32 : valueTypes.f32, view(value)];
  return [u32(valueTypes.array), u32(type), u64(value.length), items];
}

function strings(texts: string[]): Buffer {
  const buffer = Buffer.alloc(texts.reduce((sum, text) => sum + 8 + Buffer.byteLength(text), 0));
  let offset = 0;
  for (const text of texts) {
    const length = buffer.write(text, offset + 8);
    buffer.writeUInt32LE(length, offset);
    offset += 8 + length;
  }
  return buffer;
}

// Every platform that has a libllama build is little-endian, as the format is.
function view(array: ArrayBufferView): Uint8Array {
  return new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
}

function u32(value: number): Uint8Array {
  return view(Uint32Array.of(value));
}

function u64(value: number): Uint8Array {
  return view(BigUint64Array.of(BigInt(value)));
}
