-- Edits a.hlsl as a user would. A failed assertion ends Neovim with an error.

---@param what string
---@param has_happened fun(): boolean
local function wait(what, has_happened)
  assert(vim.wait(120000, has_happened), "waited in vain for " .. what)
end

---@return string
local function line()
  return vim.api.nvim_buf_get_lines(0, 1, 2, true)[1]
end

vim.cmd.edit("a.hlsl")
wait("an error", function() return #vim.diagnostic.get(0) == 1 end)
local found = vim.diagnostic.get(0)[1]
assert(line():sub(found.col + 1, found.end_col) == "oops", found.message)
vim.api.nvim_buf_set_text(0, 1, found.col, 1, found.end_col, { "1" })
wait("the error to go", function() return #vim.diagnostic.get(0) == 0 end)

vim.api.nvim_win_set_cursor(0, { 2, line():find("count") - 1 })
local client = vim.lsp.get_clients()[1]
local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
local answer = assert(client:request_sync("textDocument/completion", place, 120000))
assert(#answer.result.items == 1 and answer.result.items[1].label == "count")

vim.lsp.buf.rename("total")
wait("the rename", function() return line():find("total") ~= nil end)
vim.cmd.wall()
