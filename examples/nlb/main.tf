# A Network Load Balancer in front of two servers. Nothing in it is specific to fakelb. To run it:
#
#   fakelb exec -- terraform init
#   fakelb exec -- terraform apply
#
# With -var internal=false, fakelb refuses the load balancer as AWS does, because the VPC has no internet gateway.
# With -var matcher=200-299, the default rule set refuses the target group as AWS did until November 2022.

terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {}

variable "internal" {
  description = "Whether the load balancer is internal, or else internet-facing."
  type        = bool
  default     = true
}

variable "matcher" {
  description = "The HTTP statuses of a healthy target."
  type        = string
  default     = null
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

resource "aws_lb" "app" {
  name               = "app"
  load_balancer_type = "network"
  internal           = var.internal
  subnets            = aws_subnet.private[*].id
}

resource "aws_lb_target_group" "app" {
  name        = "app"
  protocol    = "TCP"
  port        = 8080
  target_type = "ip"
  vpc_id      = aws_vpc.main.id

  health_check {
    protocol = "HTTP"
    path     = "/healthz"
    matcher  = var.matcher
  }
}

resource "aws_lb_target_group_attachment" "app" {
  count            = length(aws_subnet.private)
  target_group_arn = aws_lb_target_group.app.arn
  target_id        = cidrhost(aws_subnet.private[count.index].cidr_block, 10)
}

resource "aws_lb_listener" "app" {
  load_balancer_arn = aws_lb.app.arn
  protocol          = "TCP"
  port              = 80

  default_action {
    type             = "forward"
    target_group_arn = aws_lb_target_group.app.arn
  }
}

output "dns_name" {
  value = aws_lb.app.dns_name
}
