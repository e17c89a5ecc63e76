provider "aws" {}

variable "step" {
  description = "Step 2 adds the rule geo."
  type        = number
  default     = 1
}

resource "aws_wafv2_web_acl" "edge" {
  name        = "edge"
  description = "edge"
  scope       = "REGIONAL"
  default_action {
    allow {}
  }
  dynamic "rule" {
    for_each = var.step == 2 ? [1] : []
    content {
      name     = "geo"
      priority = 2
      action {
        block {}
      }
      statement {
        geo_match_statement {
          country_codes = ["AQ"]
        }
      }
      visibility_config {
        cloudwatch_metrics_enabled = false
        metric_name                = "geo"
        sampled_requests_enabled   = false
      }
    }
  }
  rule {
    name     = "common"
    priority = 1
    override_action {
      none {}
    }
    statement {
      managed_rule_group_statement {
        name        = "AWSManagedRulesCommonRuleSet"
        vendor_name = "AWS"
        dynamic "rule_action_override" {
          for_each = ["NoUserAgent_HEADER", "SizeRestrictions_BODY"]
          content {
            name = rule_action_override.value
            action_to_use {
              count {}
            }
          }
        }
      }
    }
    visibility_config {
      cloudwatch_metrics_enabled = false
      metric_name                = "common"
      sampled_requests_enabled   = false
    }
  }
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "edge"
    sampled_requests_enabled   = false
  }
}
