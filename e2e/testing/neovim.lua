-- Types at the end of the cursor's line as a developer would, presses Tab on the ghost text, and prints what it saw.
local namespace = vim.api.nvim_create_namespace("nvim.lsp.inline_completion")

local function sleep(ms)
  local thread = coroutine.running()
  vim.defer_fn(function() coroutine.resume(thread) end, ms)
  coroutine.yield()
end

local function wait_for(find, tries)
  for _ = 1, tries do
    local found = find()
    if found then return found end
    sleep(50)
  end
end

local function ghost_text()
  local mark = vim.api.nvim_buf_get_extmarks(0, namespace, 0, -1, { details = true })[1]
  if not mark then return nil end
  local lines = { mark[4].virt_text[1][1] }
  for _, line in ipairs(mark[4].virt_lines or {}) do table.insert(lines, line[1][1]) end
  return table.concat(lines, "\n")
end

local function drive()
  assert(wait_for(function() return vim.lsp.get_clients({ bufnr = 0 })[1] end, 1200), "no language server")
  vim.api.nvim_input("A" .. vim.env.TYPED)
  -- On a slow machine a request can pass its deadline, so the developer asks again.
  local ghost = wait_for(function()
    return wait_for(ghost_text, 100) or not vim.api.nvim_input("<Esc>A")
  end, 12)
  assert(ghost, "no ghost text: " .. vim.fn.execute("messages"))

  local tick = vim.b.changedtick
  vim.api.nvim_input("<Tab>")
  assert(wait_for(function() return vim.b.changedtick ~= tick end, 1200), "Tab did nothing")
  -- With no ghost text, Tab is a tab.
  vim.api.nvim_input("<Esc>Go<Tab>end<Esc>")
  wait_for(function() return vim.fn.getline("$"):find("end$") end, 1200)
  vim.cmd("silent write")
  io.stdout:write(vim.json.encode({ ghost = ghost }))
end

coroutine.wrap(function()
  local ok, problem = pcall(drive)
  if not ok then io.stderr:write(problem) end
  vim.cmd(ok and "qall!" or "cquit!")
end)()
