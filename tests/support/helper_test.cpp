#include "support/helper/client.hpp"
#include "support/installation.hpp"
#include "tests/harness/harness.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <future>

namespace lanewise::test {
namespace {

struct FaultyHelper {
    helper::Client client{program_path("faulty_helper")};

    std::string call(std::string request, uint32_t cpu_milliseconds = 10'000) {
        return client.call({"the parser", "simplify it", {cpu_milliseconds, 64}}, std::move(request), {"outer"});
    }

    std::string get_error(const char* request, uint32_t cpu_milliseconds = 10'000) {
        return render(input_error_of([&] { call(request, cpu_milliseconds); }));
    }
};

TEST_CASE_FIXTURE(FaultyHelper, "a helper returns its result or its error, and is reused") {
    const std::string pid = call("pid");
    CHECK(call(std::string(1 << 20, '\0') + "ab") == "ba" + std::string(1 << 20, '\0'));
    CHECK(get_error("input error") == "inner:3:4: error: unexpected token\n");
    CHECK_THROWS_WITH_AS(call("internal error"), "broken invariant", std::logic_error);
    CHECK_THROWS_AS(client.call({"unknown task"}, "", {}), std::logic_error);
    CHECK(call("pid") == pid);
}

TEST_CASE_FIXTURE(FaultyHelper, "a crash or an exceeded limit fails only that request") {
    SUBCASE("with the default disposition of SIGCHLD") {}
    SUBCASE("in a host program that discards its children's exit statuses") { std::signal(SIGCHLD, SIG_IGN); }
    CHECK(get_error("segfault") == "outer: error: the parser crashed on this file; simplify it\n");
    CHECK(contains(get_error("abort"), "crashed"));
    CHECK(contains(get_error("loop", 100), "limit of 0.1 s"));
    CHECK(contains(get_error("block", 4), "limit of 0.004 s"));
    CHECK(contains(get_error("allocate"), "limit of 64 MiB"));
    CHECK(call("ab") == "ba");
    std::signal(SIGCHLD, SIG_DFL);
}

TEST_CASE_FIXTURE(FaultyHelper, "a helper that was killed while idle is replaced") {
    const pid_t pid = std::stoi(call("pid"));
    kill(pid, SIGKILL);
    waitpid(pid, nullptr, 0);
    CHECK(call("ab") == "ba");
}

TEST_CASE_FIXTURE(FaultyHelper, "a helper inherits none of the host program's open files") {
    const int descriptor = fcntl(STDERR_FILENO, F_DUPFD, 100);
    CHECK_FALSE(std::filesystem::exists(std::format("/proc/{}/fd/{}", call("pid"), descriptor)));
    close(descriptor);
}

TEST_CASE_FIXTURE(FaultyHelper, "a helper follows the client's working directory") {
    const std::filesystem::path original = std::filesystem::current_path();
    CHECK(call("working directory") == original.string());
    std::filesystem::current_path("/");
    CHECK(call("working directory") == "/");
    std::filesystem::current_path(original);
}

TEST_CASE_FIXTURE(FaultyHelper, "a fork of the host program starts its own helper") {
    const std::string pid = call("pid");
    const pid_t child = fork();
    if (child == 0)
        _exit(call("pid") == pid ? EXIT_FAILURE : EXIT_SUCCESS);
    int status = -1;
    waitpid(child, &status, 0);
    CHECK(status == 0);
    CHECK(call("pid") == pid);
}

TEST_CASE("a missing helper executable is an error that names its path") {
    helper::Client client("/missing/helper");
    CHECK(contains(render(input_error_of([&] { client.call({"task"}, "", {}); })), "'/missing/helper'"));
}

TEST_CASE_FIXTURE(FaultyHelper, "concurrent callers each get their own response") {
    const auto count_matches = [&](int thread) {
        int match_count = 0;
        for (int n = 0; n < 100; ++n)
            match_count += call(std::format("{}{}", thread, n % 10)) == std::format("{}{}", n % 10, thread) ? 1 : 0;
        return match_count;
    };
    std::vector<std::future<int>> counts;
    for (int thread = 0; thread < 4; ++thread)
        counts.push_back(std::async(std::launch::async, count_matches, thread));
    for (std::future<int>& count : counts)
        CHECK(count.get() == 100);
}

}
}
