# One question, since a process can vanish between two.
has_ended <- function(process) tryCatch(ps::ps_status(process) == "zombie", no_such_process = function(condition) TRUE)

for (ending in c("interrupt", "kill")) {
  test_that(paste("the program shows progress, and does not outlive R's", ending), {
    need("ps")
    skip_on_os("windows")
    session <- start_endless_fit()
    program <- Filter(function(child) "--json=true" %in% ps::ps_cmdline(child), ps::ps_children(session$as_ps_handle()))
    expect_length(program, 1)
    session[[ending]]()
    expect_true(await(function() has_ended(program[[1]])))
    if (ending == "interrupt") expect_identical(await_line(session, "interrupted"), "interrupted")
  })
}
