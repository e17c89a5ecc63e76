# This is written for Terraform 0.11, and later versions take it too.

provider "aws" {}

variable "check" {
  default = "TCP"
}

variable "matcher" {
  default = "200-399"
}

resource "aws_lb_target_group" "app" {
  name     = "app"
  port     = 443
  protocol = "TCP"
  vpc_id   = "vpc-1"

  health_check {
    protocol = "${var.check}"
    path     = "${var.check == "TCP" ? "" : "/healthz"}"
    matcher  = "${var.check == "TCP" ? "" : var.matcher}"
  }
}
