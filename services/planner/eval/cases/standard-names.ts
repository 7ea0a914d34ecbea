/**
 * Names of several words that languages and their standard libraries own. A repository often defines them too, as
 * overrides, and a model knows them without being shown. Names of one word never count unless they are imported.
 */
const names = `
  toString toJSON valueOf hasOwnProperty isPrototypeOf forEach indexOf lastIndexOf findIndex findLast flatMap
  startsWith endsWith toLowerCase toUpperCase charAt charCodeAt padStart padEnd trimStart trimEnd replaceAll matchAll
  localeCompare toFixed isArray isNaN isFinite isInteger isBuffer parseInt parseFloat fromEntries defineProperty
  getPrototypeOf setPrototypeOf getTime toISOString byteLength byteOffset lastIndex asyncIterator toStringTag
  setTimeout clearTimeout setInterval clearInterval setImmediate nextTick queueMicrotask structuredClone
  addEventListener removeEventListener dispatchEvent addListener removeListener removeAllListeners listenerCount
  preventDefault stopPropagation getAttribute setAttribute removeAttribute hasAttribute createElement appendChild
  removeChild parentNode parentElement childNodes firstChild lastChild nodeType nodeName textContent className
  getBoundingClientRect scrollIntoView setHeader getHeader statusCode statusText searchParams arrayBuffer formData
  getReader getAll readFile writeFile captureStackTrace throwIfAborted
  TypeError RangeError SyntaxError ValueError KeyError IndexError RuntimeError TimeoutError ConnectionError
  AbortController AbortSignal EventEmitter EventTarget ArrayBuffer ReadableStream WritableStream TransformStream
  FormData WebSocket MessageEvent ErrorEvent CloseEvent RequestInit ResponseInit HeadersInit ReturnType
  is_dir is_file is_absolute read_text write_text read_bytes write_bytes relative_to with_name with_suffix as_posix
  is_set put_nowait get_nowait task_done set_result set_exception add_done_callback create_task call_soon call_later
  add_argument add_parser parse_args set_defaults total_seconds to_bytes from_bytes cache_clear exc_info
  hashCode compareTo isEmpty getClass getName getMessage getKey getValue containsKey ToString GetHashCode
  to_string is_empty is_some is_none as_ref as_str into_iter push_back emplace_back c_str to_s to_a to_h
`;

const standard = new Set(names.trim().split(/\s+/));

export const isStandardName = (name: string): boolean => standard.has(name) || /^__\w+__$/.test(name);
