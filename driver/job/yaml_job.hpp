#pragma once

#include "driver/job/job.hpp"

// Lanewise's own format for jobs.
namespace lanewise::driver {

Job read_yaml_job(const std::string& path, const std::optional<Target>& target);

// A job that has no `shader` of its own, but runs this one.
Job read_job_for(const ShaderSpec& shader, Node root);

// Whether a YAML file has a job's key at its top level, in any letter case, or names a shader file beside it.
bool resembles_yaml_job(const std::string& path);

void read_set_and_binding(const Node& resource, uint32_t& set, std::optional<uint32_t>& binding);

// A step's keys. Those that it lacks come from the top of the job.
class StepKeys {
public:
    StepKeys(const Node& step, const Node& job) : step_(step), job_(job) {}

    const Node* own(std::string_view key) const { return step_.find(key); }
    const Node* find(std::string_view key) const { return own(key) ? own(key) : job_.find(key); }
    Node copy(std::string_view key) const { return find(key) ? *find(key) : Node{}; }

    // Of a map whose entries are inherited one by one.
    std::vector<Node::Entry> merged(std::string_view key) const;

    bool is_whole_job() const { return &step_ == &job_; }
    Location where() const { return step_.where(); }

private:
    const Node& step_;
    const Node& job_;
};

}
