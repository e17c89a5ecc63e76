provider "aws" {}

resource "aws_lb_target_group" "app" {
  name     = "app"
  port     = 80
  protocol = "HTTP"
  vpc_id   = "vpc-1"
}

locals {
  # can() of a value that is not known yet makes the whole block unknown at plan time.
  action = { groups = [aws_lb_target_group.app.arn] }
}

resource "aws_lb_listener_rule" "app" {
  listener_arn = "arn:aws:elasticloadbalancing:us-east-1:000000000000:listener/app/web/0123456789abcdef/0123456789abcdef"
  action {
    type = "forward"
    dynamic "forward" {
      for_each = can(local.action["groups"]) ? [1] : []
      content {
        target_group {
          arn = local.action.groups[0]
        }
      }
    }
  }
  condition {
    path_pattern {
      values = ["/app/*"]
    }
  }
}
