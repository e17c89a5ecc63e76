# Nothing here tells the provider of fakelb, and before 5.35.0 it ignores AWS_ENDPOINT_URL.

provider "aws" {}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "web" {
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.0.1.0/24"
}

resource "aws_elb" "web" {
  name     = "web"
  internal = true
  subnets  = [aws_subnet.web.id]

  listener {
    lb_protocol       = "http"
    lb_port           = 80
    instance_protocol = "http"
    instance_port     = 8080
  }
}

resource "aws_lb_target_group" "web" {
  name     = "web"
  protocol = "HTTP"
  port     = 80
  vpc_id   = aws_vpc.main.id
}

resource "aws_wafv2_ip_set" "office" {
  name               = "office"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
}
