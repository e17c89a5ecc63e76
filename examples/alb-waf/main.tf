# An Application Load Balancer behind a web ACL, with two servers. Nothing in it is specific to fakelb.
# docs/traffic.md applies it and sends requests through it.
#
#   /admin...   blocked by the web ACL, as is SQL injection in the query
#   /api/*      the green server
#   /shop/*     the blue server three times in four, and the green one otherwise
#   all else    whichever servers are healthy

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {}

locals {
  blue  = "10.0.0.10"
  green = "10.0.1.10"
}

data "aws_availability_zones" "available" {
  state = "available"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "private" {
  count             = 2
  vpc_id            = aws_vpc.main.id
  availability_zone = data.aws_availability_zones.available.names[count.index]
  cidr_block        = cidrsubnet(aws_vpc.main.cidr_block, 8, count.index)
}

resource "aws_lb" "web" {
  name     = "web"
  internal = true
  subnets  = aws_subnet.private[*].id
}

resource "aws_lb_target_group" "web" {
  for_each    = toset(["all", "blue", "green"])
  name        = each.key
  protocol    = "HTTP"
  port        = 8080
  target_type = "ip"
  vpc_id      = aws_vpc.main.id

  health_check {
    interval            = 10
    unhealthy_threshold = 2
  }
}

resource "aws_lb_target_group_attachment" "all" {
  for_each         = { blue = local.blue, green = local.green }
  target_group_arn = aws_lb_target_group.web["all"].arn
  target_id        = each.value
  depends_on       = [aws_subnet.private]
}

resource "aws_lb_target_group_attachment" "own" {
  for_each         = { blue = local.blue, green = local.green }
  target_group_arn = aws_lb_target_group.web[each.key].arn
  target_id        = each.value
  depends_on       = [aws_subnet.private]
}

resource "aws_lb_listener" "http" {
  load_balancer_arn = aws_lb.web.arn
  port              = 80

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.web["all"].arn
  }
}

resource "aws_lb_listener_rule" "api" {
  listener_arn = aws_lb_listener.http.arn
  priority     = 10

  condition {
    path_pattern { values = ["/api/*"] }
  }

  action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.web["green"].arn
  }
}

resource "aws_lb_listener_rule" "shop" {
  listener_arn = aws_lb_listener.http.arn
  priority     = 20

  condition {
    path_pattern { values = ["/shop/*"] }
  }

  action {
    type = "forward"
    forward {
      target_group {
        arn    = aws_lb_target_group.web["blue"].arn
        weight = 75
      }
      target_group {
        arn    = aws_lb_target_group.web["green"].arn
        weight = 25
      }
    }
  }
}

resource "aws_wafv2_web_acl" "web" {
  name  = "web"
  scope = "REGIONAL"

  default_action {
    allow {}
  }

  rule {
    name     = "no-admin"
    priority = 1

    action {
      block {}
    }

    statement {
      byte_match_statement {
        positional_constraint = "STARTS_WITH"
        search_string         = "/admin"
        field_to_match {
          uri_path {}
        }
        text_transformation {
          priority = 0
          type     = "URL_DECODE"
        }
        text_transformation {
          priority = 1
          type     = "NORMALIZE_PATH"
        }
      }
    }

    visibility_config {
      metric_name                = "no-admin"
      cloudwatch_metrics_enabled = false
      sampled_requests_enabled   = true
    }
  }

  rule {
    name     = "no-sql-injection"
    priority = 2

    action {
      block {}
    }

    statement {
      sqli_match_statement {
        field_to_match {
          all_query_arguments {}
        }
        text_transformation {
          priority = 0
          type     = "URL_DECODE"
        }
      }
    }

    visibility_config {
      metric_name                = "no-sql-injection"
      cloudwatch_metrics_enabled = false
      sampled_requests_enabled   = true
    }
  }

  visibility_config {
    metric_name                = "web"
    cloudwatch_metrics_enabled = false
    sampled_requests_enabled   = true
  }
}

resource "aws_wafv2_web_acl_association" "web" {
  resource_arn = aws_lb.web.arn
  web_acl_arn  = aws_wafv2_web_acl.web.arn
}

output "dns_name" {
  value = aws_lb.web.dns_name
}
